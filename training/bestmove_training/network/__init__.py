"""The network that is trained: its layers and optimisers, and its way to and from ONNX."""
