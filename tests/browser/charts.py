def trace(page, name, chart="#time-charts"):
    """The points of one trace, as Plotly holds them."""
    return page.wait_for_function(
        """([chart, name]) => {
            const found = document.querySelector(chart)?.data?.find((each) => each.name === name);
            return found && { x: found.x, y: found.y };
        }""",
        arg=[chart, name],
    ).json_value()
