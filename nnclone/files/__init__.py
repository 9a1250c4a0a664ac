"""Files: .mat workspaces, tables and generated functions."""
