"""`aclnn-py selftest`: run cases on each device, and judge their statuses and values."""
