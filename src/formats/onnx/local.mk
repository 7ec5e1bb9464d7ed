# ONNX and the verification formats.
