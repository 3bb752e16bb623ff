"""Where things are: a workspace's root, its state folder, its worktrees and its git repository."""
