"""Why two records are together or apart, worked out and put into plain words."""
