"""Every kind of labeling function (LF), and the Grouper, Generator and Pruner that write them."""
