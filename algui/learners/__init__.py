"""What is learned from the answers: the query, the labels and each class's chance."""
