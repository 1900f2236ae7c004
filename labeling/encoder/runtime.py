"""ONNX Runtime, set up once for every graph."""

import numpy as np
import onnxruntime


def open_session(model: str | bytes, widen: bool = False) -> onnxruntime.InferenceSession:
    """`widen` takes int8 products the slower way that cannot overflow, with the same results."""
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.enable_mem_pattern = False  # a plan for each shape would pile up
    options.log_severity_level = 3
    options.add_session_config_entry("session.x64quantprecision", str(int(widen)))
    return onnxruntime.InferenceSession(
        model,
        options,
        providers=["CPUExecutionProvider"],
        disabled_optimizers=["SkipLayerNormFusion"],  # five times slower than what it replaces
    )


def overflows(probe: str | bytes) -> bool:
    """Whether this processor gets `graph.probe_graph` wrong, as x86 without VNNI does."""
    session = open_session(probe)
    (sums,) = session.run(None, {"x": np.full((8, 64), 255, dtype=np.uint8)})
    return bool((sums != 64 * 255 * 127).any())
