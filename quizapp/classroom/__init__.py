"""What people do, as plain functions over a database session. The caller commits."""
