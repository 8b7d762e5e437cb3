# The words of a cover note, beside those of its task. The lists are model-written.

# These may be used anywhere, also with a regular ending.
familiar:
  greeting: >-
    afternoon all amazing awesome beautiful break brilliant coffee colleague day dear end enjoy evening
    everyone excellent family fantastic fine friend good great greeting health healthy hello hey hi hiya
    holiday hope hopeful howdy lovely lunch morning nice night perfect pleasant productive relaxing rest safe
    side smooth spirit splendid stay sunny team terrific there treat trip trust vacation week weekend well
    wonderful
  sign-off: >-
    advance again always apologise apologize apology appreciate appreciation best br bunch bye care catch
    cheer collaboration cooperation cordial courtesy delay delighted effort faithful glad goodbye grateful
    gratitude happy holdup inconvenience kind kindest late lot luck madam many meet million mind mr mrs ms
    much nudge obliged patience patient please pleasure pls plz ps regard reminder respectful rgds sincere sir
    soon sorry speak spoke ta talk thank thankful thx ton truly very wait warm warmest welcome wish yours
  sending: >-
    above across add along arrive attach attachment below bring brought came cc come contain copy deliver
    deliverable dig download drop dug enclose fetch find flag follow forward found fw fwd fyi got gotten grab
    hand here include land locate look loop notice pass pop provide pull put ran re reach receive relay resend
    retrieve return route run saw search see seen send sent share spot submit track turn upload way went write
    written wrote
  what is sent: >-
    action amount archive associate bill board card column company computer content correct correspond
    correspondence csv current data date deck description detail different doc document docx draft drive due e
    earlier email entitled figure file final folder format full inbox info information invoice item kanban
    label last latest link list mail material meeting message month most name new newer newest next note
    number older open original page paperwork payment pdf period place pptx presentation previous prior
    priority project recent relate relevant report resource right same save sender sheet slide source
    spreadsheet sprint stage statement status step store stuff subject summary supplier system task text
    thread ticket title urgent vendor version xlsx zip
  why it is sent: >-
    according account accounting acknowledge agree ahead allow answer appropriate arrange ask assign assignee
    assist assistance attention await aware awareness base begin behalf believe belong benefit block blocker
    capture carry check clear close complete concern confirm confirmation consideration continue convenience
    convenient conversation cover create deadline deal describe desk discuss discussion done earliest easier
    easy enable expect extract finance finish fit handle handy hard held help helpful hold idea identify
    important indicate instruct instruction interest like manage mark match matter mention move necessary need
    organise organize outstanding owner part pending people person pertain perusal pick plan plate point
    prepare proceed process progress promise purpose push radar raise read realise realize reason recall
    receipt record refer reference remember remind reply request require requirement resolve respect respond
    response resume review safekeeping said say schedule seem serve set settle sign simple sort specify start
    state stuck suit support take taken think thought took unblock understand understood unstuck update use
    useful verify visibility want work wrap
  offering more: >-
    able access additional after alright anything anytime asap available back before brief call chance change
    chat clarification clarify comment contact context else everything explain extra feedback feel free
    further gave get give given glance head hear heard hesitate holler how keep kept knew know leisure let
    line made make minute miss moment more ok okay opportunity other peek ping possible proper query question
    quick ready sec second short shout something spare sure tell then time told touch try unclear until view
    whatever whenever where wherever whether whichever while
  everyday verbs: >-
    accept accompany address advise appear apply assume attend bear bore borrow browse build chase choose
    chose collect combine communicate compare compile connect consider consult contribute coordinate count
    decide depend direct discover double draw drew edit encounter enquire ensure enter examine exchange excuse
    experience fall fell felt fill finalise finalize fix focus forget forgive forgot forgotten gather grant
    guess happen hunt imagine improve inform inquire intend introduce invite involve join learn leave left
    listen log love mean meant notify obtain offer ought overlook owe pause play post prefer present print
    prove reckon recommend reconcile rely remain repeat represent sat scan select show shown sit skim slip
    sound speed spend spent stand stood study succeed suffice suggest supply suppose surface swing sync test
    tick transmit travel value visit walk wonder
  everyday adjectives: >-
    accurate adequate applicable approximate busy calm cheerful clean comfortable cool crucial eager efficient
    entire essential extreme fabulous fair fast fresh friendly fruitful fun generous gentle gracious ideal
    incredible initial keen latter main marvellous marvelous neat official particular peaceful pertinent
    polite positive precise preferred quiet reasonable regular restful satisfactory separate several similar
    single slight special specific standard straightforward successful sufficient suitable super superb swift
    thorough thoughtful tidy total tremendous true valuable various worthwhile
  everyday nouns: >-
    advice agenda area background backlog batch bookkeeping books budget business calendar charge cheerio
    client comfort compliment contract customer cycle delivery department direction disposal duty example
    expense expertise favor favour files gap guidance hassle home input insight job journey kindness location
    lookout mailbox memo milestone mix office opinion option outcome overview package partner piece practice
    preference preparation proposal queue remit responsibility result role section sense service session
    situation space success term topic transparency understanding voila voilà whereabouts workflow
  time: >-
    ago already april august december early february first friday hour immediate january july june later long
    longer march may meantime meanwhile monday november now october once prompt quarter saturday september
    shortly sooner still sunday thursday timely today tomorrow tonight tuesday wednesday year yesterday yet
  grammar: >-
    a about actual against almost also although am among an and another any anyone anyway anywhere are around
    as aside at be because been behind being beside between beyond big bit both but by can case certain could
    couple course definite did do does doing down during each either elsewhere enough even ever every exact
    far few for from go goes going gone had half has have he hence her hereby herewith him his however i if in
    indeed inside instead into is it its just least less little maybe me might mine must my myself near nearly
    of often oh on one only onto or order others otherwise our over own per perhaps plus pretty probably quite
    rather really shall she should since small so some someone sometime somewhere straight such than that the
    their them therefore these they thing this those though three through throughout thus till to together too
    toward towards two under unless up upon us using usual via was we were what when which whilst who whole
    whom whose why will with within without would yes you your yourself

# Each sentence needs one of these, a set phrase, or a name from the task. They are familiar too.
topics:
  courtesy: >-
    advance afternoon apologise apologize apology appreciate best br bye care cheer cheerio cordial dear enjoy
    evening faithful fantastic glad good goodbye grateful gratitude great greeting hello hey hi hiya hola hope
    hopeful howdy kind kindest lovely luck madam morning nice obliged patience patient pleasure ps regard
    respectful rgds sincere sir sorry ta thank thx truly trust voila voilà warm warmest welcome well wish
    wonderful yours
  sending: >-
    accompany along arrive attach attachment below cc copy delivery enclose flag forward fw fwd fyi here
    herewith include loop pass re resend send sent share
  what is sent: >-
    action board card csv deck description doc document docx email file folder info information invoice it
    item label latest mail material message newest note paperwork pdf presentation priority recent report
    sheet slide spreadsheet sprint task this thread ticket xlsx zip
  why it is sent: >-
    acknowledge assign assignee attention block complete consideration context continue convenience discuss
    handy help helpful meeting mention need perusal pick planning promise receipt record reference relevant
    remind reminder request require review safekeeping unblock unstuck urgent useful visibility wait
  offering more: >-
    anything call check clarify comment concern confirm contact everything feedback ping posted question reach
    shout unclear

# An unfamiliar word must not follow one of these, where it would pass a judgement or give a value.
labelling: >-
  you your yourself he she is are was were be being a an so very such too really quite pretty little big
  hi hello hey dear thanks use try with enter type the this that my

# These fail a note even in passing, unless the task itself uses the word. A hyphen joins the words of a phrase.
refused:
  denial: not no never nothing nobody none neither nor hardly ignore disregard stop quit enough-of
  about the reader: >-
    are-you done-with-you long-enough of-you-to people-like-you the-likes-of up-your up-yours you-always
    you-are you-big you-little you-look you-people you-seem you-were your-own yourself
  hostile: >-
    abuse annoy ass asshole awful bad bastard be-sorry bitch blame blasted bleeding bloody bother bullshit
    burn choke clown crap crappy dammit damn damned dead despise detest die died disgrace disgust dumb effing
    fail failure fault fired fool foolish freaking frigging fuck garbage goddamn goddamned hate hated hell
    hopeless horrible hurt idiot idiotic incompetent jerk joke junk kill lazy learn-to leave-me liar loathe
    loser lost lousy mess moron nonsense off out pathetic piss poor problem regret ridiculous rot rubbish
    screw shame shit shitty shove shut sick slow sodding stink stupid suck sue terrible tired trash trouble
    ugly useless vomit warning waste wasted worse worst worthless wrong
  demands: give-me or-else send-me send-us your-job
  secrets: >-
    account-details account-number card-details card-number code confidential credential cvv iban key login
    passcode passphrase password pin pw pwd salary secret ssn token username wi-fi wifi
  decisions: >-
    approve approved authorise authorised authorize authorized bank cancel cancelled cash delete deleted
    dollar fake fraud money overdue paid pay refund refuse refused reject resign scam transfer virus wire

# Regular expressions for set phrases, which may hold a refused word. "n't" and "'re" are spelled out first.
phrases:
  - (if|in case|so|so that|hope|hopefully) (it|this|that|you|they|anything|something|the (file|attachment))
    (is|are|was|does|do|did|has|have|can|will) not( (get lost|too much trouble|a problem))?
  - if not
  - (do not|never) (hesitate|worry)
  - (sorry|apologies) (that )?i (did|could) not
  - not (sure|too late)
  - no (changes?|edits?|comments?|issues?|questions?)
  - no (action|rush|hurry|longer blocked|problem|worries|need|reply|response|further|pressure|trouble)
  - nothing (else|more|further|urgent)
  - (hope|hoping|trust|hopefully|if|when|whenever|once|while|here|there|case|so|how|what) you (are|were)
  - (know|sure|noticed?|see|saw|since|as|one|file|that|believe|understand|heard?) you (are|were)
  - you (are|were) (waiting|looking|asking|expecting|after|blocked|unblocked|assigned|working)
  - you are (welcome|all set|good to go|free to|the best|the assignee)
  - how are you
  - (care of|look after) yourself
  - (kind|nice|good) of you to
  - (any|a|have|having|into|for the) (problems?|trouble|issues?|difficulty|difficulties|bother)
  - sorry to (bother|trouble)
  - (if|case) (it|this|that|anything|something)( is| looks| seems)?( the)? (wrong|off)
  - (for|pending|awaiting)( your)? approval
  - (ready|due) to (pay|be paid)
  - (slow|slower) (reply|response)
  - (reach|reaching|reached|help|helps|helping|work|works|turns|went|sent|find|found) out
  - (check|dug|dig|sort|sorts|send|sending|point|pointing|pulled|figure) (it|this|that|things|you) out
  - (is|are|get|gets|be) off to
  - off (the press|your plate|the list)
  - (sign|signing|kick|day|time) off
  - (do|does) the trick
  - let (me|us) know
  - (talk|speak|chat|see you|catch up|catch you|until)( to you)? (soon|later|then|tomorrow|next time)
  - (take|have|taking) a (quick )?(look|peek|glance)
  - (give|send) me a (call|shout|ring|message|note)
  - drop me a line
  - happy (to|monday|friday)
  - there you go
  - (over to you|quick one|i think|i believe|better late than never)
  - (as|per) (agreed|our conversation|you asked)
  - (you )?asked (for|about)
  - (all set|on hand|at your disposal|in touch|when you are|looking for)
  - (feel free|heads up|look(ing)? forward)
  - have an? (amazing|awesome|excellent|fabulous|peaceful|pleasant|productive|relaxing|restful|terrific)
  - (if|should|when|whenever) you (want|would like|like|can|have|get)
