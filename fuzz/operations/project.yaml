about: a nearest distribution in total variation
given:
  row[X]: real
