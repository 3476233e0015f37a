"""What participants think: approval, opinion groups and common ground."""
