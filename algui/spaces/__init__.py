"""What can still be true of two classes: version spaces and priors."""
