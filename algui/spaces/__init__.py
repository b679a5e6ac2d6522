"""Version spaces (the two-class labelings that still fit the answers) and their priors."""
