"""Trees and grids, as SVG."""
