"""What filters do to signals: smoothing, sharpening, shifting, and scaling frequencies."""
