# The parts that people's names and e-mail addresses are put together from.
given: [Ada, Bo, Chen, Dara, Emil, Fatima, Goran, Hana, Ivo, Jun, Kofi, Lena, Mateo, Nia, Omar, Priya]
family: [Abara, Berg, Costa, Diaz, Eze, Fontaine, Gill, Haas, Ito, Jovic, Khan, Lund, Mensah, Novak]
hosts: [example.com, example.org, example.net, mail.example.com]
