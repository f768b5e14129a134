"""Jobs, the settings library, golden records and reports: what the three front ends call."""
