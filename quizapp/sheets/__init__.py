"""Chooses a worksheet's tasks and exports them, with no server and no database."""
