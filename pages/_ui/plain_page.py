"""A page outside Dash, for a question or a refusal that comes before the app."""

from typing import Any

from flask import render_template_string, request

from som_core.settings import settings

_TEMPLATE = """<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<title>{{ title }}</title><link rel="icon" href="{{ root }}/assets/logo.svg">
{% for name in ("theme", "layout", "controls") %}
<link rel="stylesheet" href="{{ root }}/assets/{{ name }}.css">
{% endfor %}
</head>
<body><main class="plain-page"><form method="post" class="empty">
<img src="{{ root }}/assets/logo.svg" alt=""><h1>{{ title }}</h1><p role="status">{{ text }}</p>
{% if way_back %}
<p>This browser has work of its own. Keep this link to get back to it:</p><code>{{ way_back }}</code>
{% endif %}
{% if password %}
<input type="password" name="password" aria-label="Password" placeholder="Password"
  autocomplete="current-password" required autofocus>
{% endif %}
{% if button %}<button class="primary">{{ button }}</button>{% endif %}
{% if not password %}<a href="{{ root }}/">Go to your data</a>{% endif %}
</form></main></body>
</html>"""


def plain_page(title: str, text: str, **parts: Any) -> str:
    """`parts` are the template's: `button`, `password` and `way_back`."""
    return render_template_string(_TEMPLATE, title=title, text=text, root=settings().url_prefix, **parts)


def wants_page() -> bool:
    """Whether a person reads the answer, and not one of our scripts."""
    return not request.path.startswith(("/api/", "/_"))
