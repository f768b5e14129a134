"""Jobs, and the one runner to which every front end hands them."""
