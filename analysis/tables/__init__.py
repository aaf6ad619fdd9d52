"""Tables as people save or type them: file, then sheets of cells, then named columns, then values."""
