"""The web site: the workbench, and with a contest folder, the live contest."""
