"""Trains value networks in torch and writes them as ONNX files."""
