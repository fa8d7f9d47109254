"""The worksheet builder, and the pages of a worksheet that it has made."""
