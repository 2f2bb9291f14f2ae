"""From folders, zips and course downloads to bots that are ready to run."""
