"""The live contest, without its pages: entrants, versions, marking, the ladder and the finals."""
