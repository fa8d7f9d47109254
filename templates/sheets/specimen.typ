// Shows some strings in the sheets' fonts, to find out whether these have every character.

#import "theme.typ": fonts

#set document(title: "Specimen")
#set text(font: fonts)
#for words in json(bytes(sys.inputs.job)) { par(words) }
