# README.md in this folder lists every setting.
data_dirs: [data, ../shared/data]
require: []
tutorials: all
