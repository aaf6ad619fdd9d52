"""Tables as people save or type them: from a file to cells, named columns and values."""
