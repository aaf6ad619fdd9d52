"""Speed and memory, measured side by side with a baseline. Run with `./run bench`."""
