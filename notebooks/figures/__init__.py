"""Drawing code for the chapters, one module a chapter. `style` holds what they share."""
