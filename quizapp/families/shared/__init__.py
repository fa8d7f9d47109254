"""What several families need. A family imports from here, never from another family."""
