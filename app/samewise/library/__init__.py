"""What users keep between runs: workspaces, named settings, drafts and word tables."""
