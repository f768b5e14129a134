<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-samewise">
    <comment>Samewise store</comment>
    <icon name="samewise"/>
    <glob pattern="*.samewise"/>
  </mime-type>
</mime-info>
