"""Any `Document` as terminal text, a page, Markdown, Word, Excel or LaTeX; CSV; images."""
