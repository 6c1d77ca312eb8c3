# The names of the months, January first, with their short and inflected forms.
# From the Unicode Common Locale Data Repository (CLDR), under the Unicode License v3.
en: [january jan, february feb, march mar, april apr, may, june jun, july jul, august aug, september sep sept,
  october oct, november nov, december dec]
da: [januar jan, februar feb, marts mar, april apr, maj, juni jun, juli jul, august aug, september sep, oktober okt,
  november nov, december dec]
de: [januar jan, februar feb, märz mär mrz, april apr, mai, juni jun, juli jul, august aug, september sep sept,
  oktober okt, november nov, dezember dez]
es: [enero ene, febrero feb, marzo mar, abril abr, mayo may, junio jun, julio jul, agosto ago, septiembre sept,
  octubre oct, noviembre nov, diciembre dic]
fr: [janvier janv, février févr, mars, avril avr, mai, juin, juillet juil, août, septembre sept, octobre oct,
  novembre nov, décembre déc]
it: [gennaio gen, febbraio feb, marzo mar, aprile apr, maggio mag, giugno giu, luglio lug, agosto ago, settembre set,
  ottobre ott, novembre nov, dicembre dic]
nl: [januari jan, februari feb, maart mrt, april apr, mei, juni jun, juli jul, augustus aug, september sep,
  oktober okt, november nov, december dec]
pt: [janeiro jan, fevereiro fev, março mar, abril abr, maio mai, junho jun, julho jul, agosto ago, setembro set,
  outubro out, novembro nov, dezembro dez]
ar: [يناير, فبراير, مارس, أبريل, مايو, يونيو, يوليو, أغسطس, سبتمبر, أكتوبر, نوفمبر, ديسمبر]
cs: [leden ledna led, únor února úno, březen března bře, duben dubna dub, květen května kvě, červen června čvn,
  červenec července čvc, srpen srpna srp, září zář, říjen října říj, listopad listopadu lis, prosinec prosince pro]
el: [ιανουάριος ιανουαρίου ιαν, φεβρουάριος φεβρουαρίου φεβ, μάρτιος μαρτίου μάρ μαρ, απρίλιος απριλίου απρ,
  μάιος μαΐου μάι μαΐ, ιούνιος ιουνίου ιούν ιουν, ιούλιος ιουλίου ιούλ ιουλ, αύγουστος αυγούστου αύγ αυγ,
  σεπτέμβριος σεπτεμβρίου σεπ, οκτώβριος οκτωβρίου οκτ, νοέμβριος νοεμβρίου νοέ νοε, δεκέμβριος δεκεμβρίου δεκ]
fi: [tammikuu tammikuuta tammi, helmikuu helmikuuta helmi, maaliskuu maaliskuuta maalis, huhtikuu huhtikuuta huhti,
  toukokuu toukokuuta touko, kesäkuu kesäkuuta kesä, heinäkuu heinäkuuta heinä, elokuu elokuuta elo,
  syyskuu syyskuuta syys, lokakuu lokakuuta loka, marraskuu marraskuuta marras, joulukuu joulukuuta joulu]
he: [ינואר, פברואר, מרץ, אפריל, מאי, יוני, יולי, אוגוסט, ספטמבר, אוקטובר, נובמבר, דצמבר]
hi: [जनवरी, फ़रवरी, मार्च, अप्रैल, मई, जून, जुलाई, अगस्त, सितंबर, अक्टूबर, नवंबर, दिसंबर]
hu: [január jan, február febr, március márc, április ápr, május máj, június jún, július júl, augusztus aug,
  szeptember szept, október okt, november nov, december dec]
id: [januari jan, februari feb, maret mar, april apr, mei, juni jun, juli jul, agustus agu, september sep,
  oktober okt, november nov, desember des]
nb: [januar jan, februar feb, mars mar, april apr, mai, juni jun, juli jul, august aug, september sep, oktober okt,
  november nov, desember des]
pl: [styczeń stycznia sty, luty lutego lut, marzec marca mar, kwiecień kwietnia kwi, maj maja, czerwiec czerwca cze,
  lipiec lipca lip, sierpień sierpnia sie, wrzesień września wrz, październik października paź,
  listopad listopada lis, grudzień grudnia gru]
ro: [ianuarie ian, februarie feb, martie mar, aprilie apr, mai, iunie iun, iulie iul, august aug, septembrie sept,
  octombrie oct, noiembrie nov, decembrie dec]
ru: [январь января янв, февраль февраля февр, март марта мар, апрель апреля апр, май мая, июнь июня июн,
  июль июля июл, август августа авг, сентябрь сентября сент, октябрь октября окт, ноябрь ноября нояб,
  декабрь декабря дек]
sv: [januari jan, februari feb, mars, april apr, maj, juni, juli, augusti aug, september sep, oktober okt,
  november nov, december dec]
tr: [ocak oca, şubat şub, mart mar, nisan nis, mayıs may, haziran haz, temmuz tem, ağustos ağu, eylül eyl, ekim eki,
  kasım kas, aralık ara]
uk: [січень січня січ, лютий лютого лют, березень березня бер, квітень квітня квіт, травень травня трав,
  червень червня черв, липень липня лип, серпень серпня серп, вересень вересня вер, жовтень жовтня жовт,
  листопад листопада лист, грудень грудня груд]
