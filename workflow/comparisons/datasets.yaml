# The collections of `ridgebench compare`. The papers' folders declare hitters and prostate.

abalone:
  credit: Nash et al. 1994, from the UCI repository
  mirror: &uci https://raw.githubusercontent.com/jbrownlee/Datasets/d20fcb6402ae34e653d4513b00f39257bb37ed7f/
  task: regression
  header: false
  target: 9
  files:
    abalone.csv:
      sha256: eb2de13be807e9bb9ec4128b9c89b98ab23d7739121cfd17b7dde69b46ba7bf6

auto:
  credit: The 1983 ASA Exposition, by way of StatLib and the ISLP package
  mirror: &islp https://raw.githubusercontent.com/intro-stat-learning/ISLP/d8b3105d5f792c5d0256e5b04284a5f85e2cca2e/ISLP/data/
  task: regression
  target: mpg
  ignore: name
  text: origin
  files:
    Auto.csv:
      sha256: 387b35512e265608328881d7299f768f8010e21d27acd53e5a07456ea9ee3ff7

bikeshare:
  credit: Fanaee-T and Gama 2013, by way of the UCI repository and the ISLP package
  mirror: *islp
  task: regression
  target: bikers
  ignore: [casual, registered]  # They add up to the target.
  text: [season, hr, weekday]
  groups: day  # The hours of one day are much alike.
  files:
    Bikeshare.csv:
      sha256: ac6950ae6f11efcc69c29d6bb13e8881c001e27d36434660d59444a1414f712c

college:
  credit: US News and World Report 1995, from the ISLP package
  mirror: *islp
  task: regression
  target: Apps
  ignore: [Accept, Enroll]  # Both are parts of the applications.
  files:
    College.csv:
      sha256: a6eb032988592d82af5dbe5025dc20ef8471ab18a8fe64b0edc29348ea7f648a

nyse:
  credit: LeBaron and Weigend 1998, from the ISLP package
  mirror: *islp
  task: regression
  target: log_volume
  ignore: train  # The book's split. The rows are in date order, so validation runs forward.
  files:
    NYSE.csv:
      sha256: 4bb3e2e9872b2f7e6e8701afb8873cd9f4b7e66ee0b1ba62c116ff2b3a2eec60

wage:
  credit: Assembled by Miller from the Current Population Survey of March 2011, by way of the ISLP package
  mirror: *islp
  task: regression
  target: wage
  ignore: [logwage, region]  # The target's logarithm, and a constant.
  files:
    Wage.csv:
      sha256: 9c89796d7f2b9c77ffa76a2d2a2aa68ecccb4b36684fc2776f4c9e18c5fd4991

winequality-red:
  credit: Cortez et al. 2009
  mirror: &wine https://raw.githubusercontent.com/zygmuntz/wine-quality/5896f43e4ef7f64ac83a8e85a93fcc03293c0347/winequality/
  task: regression
  target: quality
  files:
    winequality-red.csv:
      sha256: 4a402cf041b025d4566d954c3b9ba8635a3a8a01e039005d97d6a710278cf05e

winequality-white:
  credit: Cortez et al. 2009
  mirror: *wine
  task: regression
  target: quality
  files:
    winequality-white.csv:
      sha256: 76c3f809815c17c07212622f776311faeb31e87610d52c26d87d6e361b169836

banknote_authentication:
  credit: Lohweg, from the UCI repository
  mirror: *uci
  task: classification
  header: false
  target: 5
  files:
    banknote_authentication.csv:
      sha256: d0539aaed2139ba7a587b3e34fb345ce503ff7d5d33dbf9912d8e195ce425cb9

caravan:
  credit: Van der Putten and van Someren 2000, from the ISLP package
  mirror: *islp
  task: classification
  target: Purchase
  files:
    Caravan.csv:
      sha256: e89d49b6fb8fe02d76bb5bb80d8e0dab473bf9f6a72515e30c259f6d7da42269

german:
  credit: Hofmann, from the UCI repository
  mirror: *uci
  task: classification
  header: false
  target: 21
  files:
    german.csv:
      sha256: ec12a88b9fc14d74ba646ea0410cf7ff4533bec2eb61652f8ad76796bbfec017

glass:
  credit: B. German, from the UCI repository
  mirror: *uci
  task: classification
  header: false
  target: 10
  files:
    glass.csv:
      sha256: 1b7039aa2d617c1827e790b55d45ac138dce06b5f2a3fb6c25f2f135b59ad2d0

ionosphere:
  credit: Sigillito et al. 1989, from the UCI repository
  mirror: *uci
  task: classification
  header: false
  target: 35
  files:
    ionosphere.csv:
      sha256: fd6dd7864b55d56dac0a1e6e24af9ccc35bf2555ac79af8ab9f3d1daa065ab83

oj:
  credit: Stine, Foster and Waterman 1998, from the ISLP package
  mirror: *islp
  task: classification
  target: Purchase
  ignore: [STORE, Store7]  # Both recode StoreID.
  text: StoreID
  files:
    OJ.csv:
      sha256: 9c42d598b2222ba93bc431778d5165019eb71ae93ee6277b264e2da305fba6f7

phoneme:
  credit: Van Cappel, from the ELENA project
  mirror: *uci
  task: classification
  header: false
  target: 6
  files:
    phoneme.csv:
      sha256: eacbb9f7a2b2135d067bff28ed7b9adb760f61f5e91f375f91e22e7e42ace24d

smarket:
  credit: Returns of the S&P 500, from the ISLP package
  mirror: *islp
  task: classification
  target: Direction
  ignore: Today  # The target is its sign.
  files:
    Smarket.csv:
      sha256: f685ddf13bb6fa07391fe752f5a2725f189ec92cce6ca01479f28a78c4da004e

sonar:
  credit: Gorman and Sejnowski 1988, from the UCI repository
  mirror: *uci
  task: classification
  header: false
  target: 61
  files:
    sonar.csv:
      sha256: 3079c09b5d2789a0f96aff82c28e5164fafe2495c5f8da96c6c256c1bd25763f

wheat-seeds:
  credit: Charytanowicz et al. 2010, from the UCI repository
  mirror: *uci
  task: classification
  header: false
  target: 8
  files:
    wheat-seeds.csv:
      sha256: 8dbd1853a4439afc113cfe07f290422c7ce3fe48745d71f3f7eaa027cd38fd6e

# These three are simulated, and so in neither collection.

carseats:
  credit: Simulated, from the ISLP package
  mirror: *islp
  task: regression
  target: Sales
  files:
    Carseats.csv:
      sha256: 8ba4a46c31388d1149ac621ca55463302a6bc4fb64eed067ffae0d1ff71cfab8

credit:
  credit: Simulated, from the ISLP package
  mirror: *islp
  task: regression
  target: Balance
  ignore: ID
  files:
    Credit.csv:
      sha256: ebf2021c34aacdbb6b4a96cdaadea89991a944eb1cedb15ce519e7220c51a74d

default:
  credit: Simulated, from the ISLP package
  mirror: *islp
  task: classification
  target: default
  files:
    Default.csv:
      sha256: d113590204485565bdd692b2d8430e7c2fcc72ec323df92314a745c99a0eefe9
