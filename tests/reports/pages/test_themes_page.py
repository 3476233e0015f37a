def test_a_theme_opens_to_its_examples_and_filters_the_table(open_page, town):
    tab, theme = open_page(town), town.themes[1]
    text = dict(zip(town.consultation.statements, town.consultation.texts, strict=True))
    row = tab.locator(".themes > details").nth(1)
    example = row.get_by_text(text[theme.best_supported])
    assert not example.is_visible()
    row.locator("summary").first.press("Enter")
    assert example.is_visible()
    tab.locator("select[name=theme]").select_option(label=theme.name)
    shown = tab.locator("#statements .said:visible").all_inner_texts()
    assert sorted(shown) == sorted(text[id_] for id_ in theme.statements)
