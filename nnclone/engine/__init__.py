"""The forward pass, the gradient and the Gauss-Newton system, over a flat weight vector."""
