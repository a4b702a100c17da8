# Reading labelled photos.
