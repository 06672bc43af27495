# Marks a set of patches, which runhpc neither reads nor applies.
