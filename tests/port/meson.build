foreach name : ['examples', 'language', 'refusals']
  tests += {'port-' + name: {'sources': files(name + '.c', 'generator.c', '../folder/edit.c')}}
endforeach
