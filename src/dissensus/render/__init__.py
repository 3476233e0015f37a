"""Any `Document` as terminal text, a page or Markdown; tables as CSV; figures as images."""
