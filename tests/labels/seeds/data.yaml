path: .
train: images/train
val: [images/val]
names:
  0: car
  1: dog
