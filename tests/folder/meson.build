foreach name : ['folder-manifest', 'folder-runs', 'folder-checks']
  tests += {name: {'sources': files(name.split('-')[1] + '.c', 'edit.c')}}
endforeach
