"""The commands that a project of any stack runs from its task files and its CI."""
