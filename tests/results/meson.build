foreach name : ['compare', 'merge', 'published', 'repeat', 'store', 'tables']
  tests += {name: {'sources': files(name + '.c', 'made_up.c')}}
endforeach
