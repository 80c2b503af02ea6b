"""Parses a report, so that tests can check its rows and its hyperlinks."""

from html.parser import HTMLParser


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.ids, self.links, self.sources = set(), {"_"}, set(), []
        self.text, self.rows = "", []
        self._row = None
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        found = dict(attributes)
        self.tags.add(tag)
        self.ids |= {found.get("id")}
        self.sources += [found["src"]] if "src" in found else []
        if tag == "tr":
            self._row = {"id": found.get("id"), "cells": [], "links": []}
            self.rows.append(self._row)
        elif tag in ("td", "th") and self._row:
            self._row["cells"].append("")
        elif tag == "a":
            self.links.add(found["href"].removeprefix("#"))
            if self._row:
                self._row["links"].append(found["href"].removeprefix("#"))

    def handle_endtag(self, tag):
        self._row = None if tag == "tr" else self._row

    def handle_data(self, data):
        self.text += data
        if self._row and self._row["cells"]:
            self._row["cells"][-1] += data

    def unreachable_samples(self):
        """Returns the ids of the rows of samples to which no link leads."""
        return {row["id"] for row in self.rows} - {None} - self.links
