"""What `Tracker` costs on this machine: a camera plays a video to a process that only tracks."""
