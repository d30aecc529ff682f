"""Keys and typing: bindings, keyboard layouts, the clipboard and line editing."""
