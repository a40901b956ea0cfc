"""LncRNApred's sampling, feature selection and forest."""
